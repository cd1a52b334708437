from gardenpath.cli import main

main()
