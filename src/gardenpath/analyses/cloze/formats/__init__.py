"""The formats of files with fill-in items. Each is recognised by positive evidence."""
