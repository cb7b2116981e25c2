harness = declare_dependency(
  link_with: static_library('harness', 'support/specs.c', 'support/files.c',
                            include_directories: '.', dependencies: tectum,
                            c_args: ['-DPROJECT_FOLDER="@0@"'.format(meson.project_source_root()),
                                     '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root())],
                            build_by_default: false),
  include_directories: '.',
  dependencies: tectum)

# Each file test_*.c is one program that prints TAP. scripts/test builds and runs them all.
foreach source : run_command(list_sources, 'test_*.c', check: true).stdout().split()
  executable(source.underscorify().substring(0, -2) + '.t', source,
                         dependencies: harness, override_options: 'optimization=0',
                         build_by_default: false)
endforeach

# libFuzzer harnesses, which scripts/fuzz builds with clang.
foreach source : run_command(list_sources, '*.c', check: true).stdout().split()
  if source.startswith('fuzz/')
    executable(source.underscorify().substring(0, -2), source, dependencies: tectum,
               link_args: '-fsanitize=fuzzer', build_by_default: false)
  endif
endforeach
