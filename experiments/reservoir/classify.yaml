name: classify
about: >
  An echo state network classifies time series. Give it yours with `--set train=FILE --set test=FILE`;
  without files it makes cylinder-bell-funnel cases.

params:
  train: null
  test: null
  label: null     # a table's column of labels, if it is not found
  held_out: 0.3   # the share to test on if there is no test file
  units: 200
  leak: 0.3
  radius: 0.9
  input_scale: 0.5

blocks:
  data:
    type: episodes
    train: $train
    test: $test
    label: $label
    generator: cylinder_bell_funnel
    split: {test: $held_out}
    standardise: true
  net: {type: esn_classifier, units: $units, leak: $leak, radius: $radius, input_scale: $input_scale}

connections:
  - {from: data.input, to: net.in}
  - {from: data.target, to: net.target}
  - {from: data.last, to: net.last}

phases:
  - {name: train, repeat: data.train, duration: data.longest, until: data.done, reset: true}
  - {name: test, repeat: data.test, duration: data.longest, until: data.done, reset: true}

probes:
  scores: {from: net.scores, when: data.last, phase: test}
  truth: {from: data.target, when: data.last, phase: test}

metrics:
  accuracy: {type: accuracy, of: scores, against: truth}
  confusion: {type: confusion, of: scores, against: truth}

study: {seeds: 5}

expect:
  - mean(accuracy) > 0.9
