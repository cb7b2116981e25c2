runner_sources = [
  files(run_command(list_sources, '*.c', check: true).stdout().split()),
  custom_target('shipped', output: 'shipped.c', build_always_stale: true,
                command: [embed, 'experiments', '@OUTPUT@']),
]
