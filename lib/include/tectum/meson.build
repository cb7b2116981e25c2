public_headers = files(run_command(list_sources, '*.h', check: true).stdout().split())
interface = run_command('sh', '-c', 'cat "$@" | sha256sum', '-', public_headers, check: true)

configure_file(input: 'version.h.in', output: 'version.h',
               configuration: {'version': meson.project_version(),
                               'interface': interface.stdout().substring(0, 16)},
               install_dir: get_option('includedir') / 'tectum')
install_headers(public_headers, subdir: 'tectum')

# Programs and plugins can link to the functions that these headers name, and to no others.
names = run_command('grep', '-Poh', 'tec_[a-z_0-9]+(?=[(])', public_headers, check: true)
symbols = ';'.join(names.stdout().split()) + ';'
library_exports = configure_file(output: 'library.map', capture: true,
                                 command: ['echo', '{ global:', symbols, 'local: *; };'])
command_exports = configure_file(output: 'command.map', capture: true,
                                 command: ['echo', '{', symbols, '};'])
library_link_args = ['-Wl,--version-script=' + meson.current_build_dir() / 'library.map']
command_link_args = ['-Wl,--dynamic-list=' + meson.current_build_dir() / 'command.map']
