data = get_option('datadir')

install_subdir('../experiments', install_dir: data / 'tectum')
install_subdir('../examples', install_dir: data / 'tectum', exclude_files: 'meson.build')
install_subdir('../schemas', install_dir: data / 'tectum')
install_subdir('../docs', install_dir: data / 'doc/tectum')
install_data('../README.md', install_dir: data / 'doc/tectum')
