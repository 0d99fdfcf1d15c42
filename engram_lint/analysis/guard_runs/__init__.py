"""Runs the guards before a call as a host would, and reads their answers. Only --run-guards starts one."""
