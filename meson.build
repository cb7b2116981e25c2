project('tectum', 'c', version: '0.1.0', license: 'GPL-3.0-or-later', meson_version: '>=1.0.0',
        default_options: ['c_std=gnu11', 'buildtype=release', 'debug=true', 'warning_level=2',
                          'pkgconfig.relocatable=true'])

cc = meson.get_compiler('c')

# Results must not depend on the instruction set, so nothing is contracted or reordered.
add_project_arguments(
  '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math', '-D_GNU_SOURCE',
  '-fno-semantic-interposition',
  '-DTECTUM_VERSION="@0@"'.format(meson.project_version()),
  '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
  '-Wundef', '-Wno-format-nonliteral', '-Wno-missing-field-initializers',
  language: 'c')

# OpenBLAS goes before GSL, whose own BLAS is nine times slower.
libraries = [dependency('openmp'), cc.find_library('m'), cc.find_library('csv')]
foreach name : ['openblas', 'gsl', 'glib-2.0', 'yaml-0.1', 'sqlite3', 'jansson', 'fftw3', 'libpng',
                'nettle']
  libraries += dependency(name, include_type: 'system')
endforeach

# Sources are found when configuring, which scripts/setup does afresh each time.
list_sources = ['sh', '-c', 'cd "$MESON_SOURCE_ROOT/$MESON_SUBDIR" && find * -name "$0" | LC_ALL=C sort']

embed = files('scripts/embed')

subdir('lib')
subdir('runner')
subdir('tests')

# Declared here so that the command is build/tectum. It holds the whole API, for plugins to call.
command = executable('tectum', runner_sources, link_whole: objects, include_directories: headers,
                     dependencies: libraries, link_args: command_link_args,
                     link_depends: command_exports, install: true)

subdir('examples')
subdir('packaging')
