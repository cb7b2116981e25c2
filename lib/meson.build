subdir('include/tectum')

embedded = custom_target('embedded', output: 'embedded.c', build_always_stale: true,
                         command: [embed, 'library', '@OUTPUT@'])

# Compiled once. The command and the tests link it statically, which starts faster.
headers = include_directories('.', 'include')
objects = static_library('objects', embedded,
                         run_command(list_sources, '*.c', check: true).stdout().split(),
                         include_directories: headers, dependencies: libraries, pic: true)
tectum = declare_dependency(link_with: objects, include_directories: headers,
                            dependencies: libraries)

libtectum = shared_library('tectum', link_whole: objects, dependencies: libraries,
                           link_args: library_link_args, link_depends: library_exports,
                           version: meson.project_version(), install: true)

import('pkgconfig').generate(name: 'Tectum', filebase: 'tectum',
                             description: 'Runs models of neural dynamics and learning',
                             libraries: ['-L${libdir}', '-ltectum', '-lm'],
                             extra_cflags: '-ffp-contract=off')
