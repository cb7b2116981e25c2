name: forecast_by_tracking
about: >-
  Prediction of a time series: Mackey-Glass 20 steps ahead, or the columns of `--set file=FILE`.
  Teaching helps a little, and far less than fitting the decoder tightly.

params:
  file: null
  columns: null
  ahead: 20
  episodes: 40  # of 500 steps, for training; the file must also hold the tests and `ahead`
  tests: 10
  feedback: actor_critic
  neurons: 200
  leak: 0.3
  input_scale: 1
  epochs: 10
  rate: 0.1
  comparing: 0  # the baselines run only while this is 1

blocks:
  series: {type: series, train: $file, generator: mackey_glass, inputs: $columns, ahead: $ahead,
           length: 500*($episodes + $tests) + $ahead, during: {train: record}}
  data: {type: replay, episodes: $episodes, tests: $tests, steps: 500, test_phases: [before, after]}
  net: {type: controlled_network, feedback: $feedback, neurons: $neurons, leak: $leak,
        input_scale: $input_scale, penalty: 0.001, gain: 0.1}
  baselines: {type: network_baselines, units: $neurons, leak: $leak, radius: 0.9, input_scale: 0.5, washout: 50}
  comparing: {type: source, value: $comparing}

connections:
  - {from: series.input, to: data}
  - {from: series.target, to: data.target}
  - {from: data, to: net}
  - {from: data.target, to: net.target}
  - {from: data, to: baselines}
  - {from: data.target, to: baselines.target}
  - {from: net.v, to: baselines.v}
  - {from: comparing, to: baselines.enable}

phases:
  - &episode {name: record, repeat: "min(data.episodes, floor(series.train/data.duration))",
              duration: data.duration, reset: true}
  - {<<: *episode, name: pretrain, repeat: data.train_episodes, set: {comparing: 1}}
  - {<<: *episode, name: before, repeat: data.test_episodes, learn: false, set: {comparing: 1}}
  - name: epoch
    repeat: $epochs
    set: {net.rate: $rate*(1 - trial/$epochs)}
    phases: [{<<: *episode, name: train, repeat: data.train_episodes}]
  - {<<: *episode, name: after, repeat: data.test_episodes, learn: false}

probes:
  output: {from: net, phase: [before, after]}
  target: {from: data.target, phase: [before, after]}
  ridge: {from: baselines.ridge, phase: before, store: false}
  esn: {from: baselines.esn, phase: before, store: false}

metrics:
  nrmse_before: &score {type: nrmse, of: output, against: target, phase: before, samples: [50, 500]}
  nrmse_after: {<<: *score, phase: after}
  nrmse_ridge: {<<: *score, of: ridge}
  nrmse_esn: {<<: *score, of: esn}

study:
  grid: {feedback: [actor_critic, fixed_gain]}
  seeds: 2

expect:
  # The learned feedback only rediscovers the fixed gain.
  - where: {feedback: actor_critic}
    against: {feedback: fixed_gain}
    that: abs(mean(nrmse_after - against.nrmse_after)) < 0.02
  - mean(nrmse_after) < mean(nrmse_before)
  - mean(nrmse_esn) < mean(nrmse_ridge) and mean(nrmse_ridge) < mean(nrmse_after)
