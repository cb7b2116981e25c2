embedded = custom_target('embedded', output: 'embedded.c', build_always_stale: true,
                         command: [files('../scripts/embed'), '@OUTPUT@'])

headers = include_directories('.', 'include')
tectum = declare_dependency(
  link_with: static_library('tectum', embedded,
                            run_command(list_sources, '*.c', check: true).stdout().split(),
                            include_directories: headers, dependencies: libraries),
  include_directories: headers,
  dependencies: libraries)
