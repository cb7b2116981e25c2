data = get_option('datadir')

install_subdir('../experiments', install_dir: data / 'tectum')
install_subdir('../examples', install_dir: data / 'tectum', exclude_files: 'meson.build')
install_subdir('../schemas', install_dir: data / 'tectum')
install_subdir('../docs', install_dir: data / 'doc/tectum')
install_data('../README.md', install_dir: data / 'doc/tectum')

install_data('tectum.bash', rename: 'tectum', install_dir: data / 'bash-completion/completions')
install_data('_tectum', install_dir: data / 'zsh/site-functions')
custom_target('man-page', output: 'tectum.1', command: [files('man-page'), command], capture: true,
              install: true, install_dir: get_option('mandir') / 'man1')
