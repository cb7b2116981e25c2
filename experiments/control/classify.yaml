name: classify_by_tracking
about: >-
  Classification as tracking: during a case, the output of its class should rise steadily from 0 to 1.
  Give it your cases with `--set train=FILE --set test=FILE`; without files it makes
  cylinder-bell-funnel cases.

params:
  train: null
  test: null
  label: null     # a table's column of labels, if it is not found
  held_out: 0.3   # the share to test on if there is no test file
  decoder: random
  feedback: actor_critic
  neurons: 200
  steps: 300000   # of training, if all cases were as long as the longest
  epochs: ceil($steps/(data.train*data.longest))
  rate: 0.3
  gain: 0.1       # stronger feedback leaks the label into the states that are learned from
  comparing: 0    # the baselines run only while this is 1

modules:
  # Weighs an output by the share of the case that has passed, and averages it.
  verdict:
    inputs: {output: weighted.output, progress: weighted.progress}
    outputs: {scores: pool}
    blocks:
      weighted: {type: function, inputs: [output, progress], value: output*progress}
      pool: {type: pool}
    connections: [{from: weighted, to: pool}]

  baselines:
    params: {units: 200}
    outputs: {ridge: verdict, esn: esn}
    blocks:
      ridge: {type: ridge_readout, phase: pretrain, penalty: 1e-6, per_sample: true}
      verdict: {type: verdict}
      esn: {type: esn_classifier, units: $units, phase: pretrain}
    connections: [{from: ridge, to: verdict}]

blocks:
  data:
    type: episodes
    train: $train
    test: $test
    label: $label
    generator: cylinder_bell_funnel
    split: {test: $held_out}
    during: {train: [pretrain, train], test: [before, after]}
    standardise: true
  ramp: {type: function, inputs: [class, progress], value: class*progress}
  net: {type: controlled_network, decoder: $decoder, feedback: $feedback, neurons: $neurons,
        input_scale: 1.5, penalty: 0.001, gain: $gain}
  verdict: {type: verdict}
  baselines: {type: baselines, units: $neurons}
  comparing: {type: source, value: $comparing}

connections:
  - {from: data.input, to: net}
  - {from: data.target, to: ramp.class}
  - {from: data.progress, to: ramp.progress}
  - {from: ramp, to: net.target}
  - {from: net, to: verdict}
  - {from: data.progress, to: verdict.progress}

  - {from: comparing, to: baselines.enable}
  - {from: net.v, to: baselines.ridge.in}
  - {from: ramp, to: baselines.ridge.target}
  - {from: data.progress, to: baselines.verdict.progress}
  - {from: data.input, to: baselines.esn.in}
  - {from: data.target, to: baselines.esn.target}
  - {from: data.last, to: baselines.esn.last}

phases:
  - name: all
    # The neurons must remember a fair part of a case.
    set: {net.leak: "min(0.3, 8/data.longest)"}
    phases:
      - &case {name: pretrain, repeat: data.train, duration: data.longest, until: data.done,
               reset: true, set: {comparing: 1}}
      - {<<: *case, name: before, repeat: data.test, learn: false}
      - name: epoch
        repeat: $epochs
        set: {net.rate: $rate*(1 - trial/$epochs)}
        phases: [{<<: *case, name: train, set: null}]
      - {<<: *case, name: after, repeat: data.test, learn: false, set: null}

probes:
  scores: &judged {from: verdict, when: data.last, phase: [before, after]}
  truth: {<<: *judged, from: data.target}
  ridge: {<<: *judged, from: baselines.ridge, phase: before, store: false}
  esn: {<<: *judged, from: baselines.esn, phase: before, store: false}

metrics:
  accuracy_before: &score {type: accuracy, of: scores, against: truth, phase: before}
  accuracy_after: {<<: *score, phase: after}
  accuracy_ridge: {<<: *score, of: ridge}
  accuracy_esn: {<<: *score, of: esn}

study:
  grid: {decoder: [random, ridge], feedback: [actor_critic, fixed_gain]}
  seeds: 2

expect:
  # The learned feedback only rediscovers the fixed gain.
  - where: {feedback: actor_critic}
    against: {feedback: fixed_gain}
    that: abs(mean(accuracy_after - against.accuracy_after)) < 0.02
  - {where: {decoder: random}, that: mean(accuracy_before) < 0.6}
  - mean(accuracy_after) > 0.85
  # Teaching adds nothing to a decoder that was fitted, and the echo state network is no worse.
  - {where: {decoder: ridge}, that: abs(mean(accuracy_after - accuracy_before)) < 0.04}
  - mean(accuracy_esn) >= mean(accuracy_after)
