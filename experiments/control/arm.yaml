name: arm
about: >-
  Robotics. From the torques alone, a network learns a forward model of a two-link arm: its angles
  and their velocities. It is judged on new torques, with the feedback off and the weights frozen.

params:
  feedback: actor_critic  # or critic_only, or fixed_gain
  spiking: false
  neurons: 200
  input_scale: if($spiking, 0.4, 0.2)
  penalty: if($spiking, 1, 0.3)
  gain: 1
  epochs: if($spiking, 20, 30)
  rate: if($spiking, 0.03, 0.2)
  comparing: 0  # the baselines run only while this is 1

run: {dt: 0.04}

blocks:
  data: {type: plant_episodes, plant: two_link_arm, limits: [12, 5]}
  net: {type: controlled_network, feedback: $feedback, spiking: $spiking, neurons: $neurons,
        input_scale: $input_scale, penalty: $penalty, gain: $gain}
  baselines: {type: network_baselines, units: $neurons, leak: 0.1, input_scale: 0.03}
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
  - mean(nrmse_after) < if($spiking, 0.35, 0.25)
  - mean(nrmse_after) < 0.7*mean(nrmse_ridge) and mean(nrmse_after) < mean(nrmse_esn)
  # An echo state network that hears its own output does better still.
  - mean(nrmse_esn_looped) < mean(nrmse_after)
