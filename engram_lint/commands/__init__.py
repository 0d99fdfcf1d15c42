"""One module for each command. Each has `main(arguments) -> exit code`."""
