runner_sources = files(run_command(list_sources, '*.c', check: true).stdout().split())
