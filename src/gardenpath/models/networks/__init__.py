"""The architectures that gardenpath trains, one to a file."""
