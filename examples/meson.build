# Built for the tests, against the public headers and the shared library alone.
public = include_directories('../lib/include')
maths = cc.find_library('m')
examples = [
  executable('thermostat', 'embedding/thermostat.c', include_directories: public,
             link_with: libtectum, dependencies: maths),
  shared_module('example', 'plugin/example.c', name_prefix: '', include_directories: public,
                dependencies: maths),
]
