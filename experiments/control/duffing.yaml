name: duffing
about: >-
  Prediction. From the force alone, a network learns to give the position and velocity of a Duffing
  oscillator. It is judged on new forces, with the feedback off and the weights frozen.

params:
  feedback: actor_critic  # or critic_only, or fixed_gain
  spiking: false
  neurons: 200
  fixed: floor($neurons/if($spiking, 4, 2))
  leak: if($spiking, 0.2, 0.3)
  radius: if($spiking, 0.9, 1.2)
  input_scale: if($spiking, 0.4, 0.3)
  penalty: 1
  gain: if($spiking, 1, 0.5)
  epochs: if($spiking, 20, 40)
  rate: if($spiking, 0.03, 0.12)
  comparing: 0  # the baselines run only while this is 1

run: {dt: 0.1}

blocks:
  # With fewer tests, one episode that goes astray would set the score.
  data: {type: plant_episodes, plant: duffing, limits: 2, tests: 40}
  net: {type: controlled_network, feedback: $feedback, spiking: $spiking, neurons: $neurons,
        fixed: $fixed, leak: $leak, radius: $radius, input_scale: $input_scale, penalty: $penalty,
        gain: $gain}
  baselines: {type: network_baselines, units: $neurons}
  comparing: {type: source, value: $comparing}

connections:
  - {from: data.input, to: net}
  - {from: data.target, to: net.target}
  - {from: data.input, to: baselines}
  - {from: data.target, to: baselines.target}
  - {from: net.v, to: baselines.v}
  - {from: comparing, to: baselines.enable}

phases:
  - &episode {name: record, repeat: data.tape.episodes, duration: data.tape.duration, reset: true}
  - {<<: *episode, name: pretrain, repeat: data.tape.train_episodes, set: {comparing: 1}}
  - {<<: *episode, name: before, repeat: data.tape.test_episodes, learn: false, set: {comparing: 1}}
  - name: epoch
    repeat: $epochs
    set: {net.rate: $rate*(1 - trial/$epochs)}
    phases: [{<<: *episode, name: train, repeat: data.tape.train_episodes}]
  - {<<: *episode, name: after, repeat: data.tape.test_episodes, learn: false}

probes:
  output: {from: net, phase: [before, after]}
  target: {from: data.target, phase: [before, after]}
  ridge: {from: baselines.ridge, phase: before, store: false}
  esn: {from: baselines.esn, phase: before, store: false}
  looped: {from: baselines.looped, phase: before, store: false}

metrics:
  nrmse_before: &score {type: nrmse, of: output, against: target, phase: before, samples: [50, 500]}
  nrmse_after: {<<: *score, phase: after}
  nrmse_ridge: {<<: *score, of: ridge}
  nrmse_esn: {<<: *score, of: esn}
  nrmse_esn_looped: {<<: *score, of: looped}

study:
  grid: {feedback: [actor_critic, fixed_gain]}
  seeds: 2

expect:
  # The learned feedback only rediscovers the fixed gain.
  - where: {feedback: actor_critic}
    against: {feedback: fixed_gain}
    that: abs(mean(nrmse_after - against.nrmse_after)) < 0.02
  - mean(nrmse_after) < if($spiking, 0.35, 0.17)
  - mean(nrmse_after) < 0.7*mean(nrmse_ridge) and mean(nrmse_after) < mean(nrmse_esn)
  # An echo state network that hears its own output does better still.
  - mean(nrmse_esn_looped) < mean(nrmse_after)
