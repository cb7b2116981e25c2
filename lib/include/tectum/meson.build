public_headers = files(run_command(list_sources, '*.h', check: true).stdout().split())
interface = run_command('sh', '-c', 'cat "$@" | sha256sum', '-', public_headers, check: true)

configure_file(input: 'version.h.in', output: 'version.h',
               configuration: {'version': meson.project_version(),
                               'interface': interface.stdout().substring(0, 16)},
               install_dir: get_option('includedir') / 'tectum')
install_headers(public_headers, subdir: 'tectum')

# Programs and plugins can link to the functions that these headers name, and to no others.
exports = configure_file(
  output: 'exports.map', capture: true,
  command: ['sh', '-c', '''echo "{ global: $(grep -Poh 'tec_[a-z_0-9]+(?=[(])' "$@" | sort -u |
                                              sed 's/$/;/') local: *; };"''', '-', public_headers])
export_args = ['-Wl,--version-script=' + meson.current_build_dir() / 'exports.map']
