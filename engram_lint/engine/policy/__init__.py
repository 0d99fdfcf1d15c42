"""The `[[expect]]` tables of the settings: what a team demands of every host, checked on each run."""
