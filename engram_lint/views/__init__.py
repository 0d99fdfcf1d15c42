"""What `inspect` and `budget` show, as plain data read off the host models. `--format json` prints it as it is."""
