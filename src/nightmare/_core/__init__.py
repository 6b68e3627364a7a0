"""The door into the compiled searches. Whatever it is given, it checks all that memory safety needs."""
