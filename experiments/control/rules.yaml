name: local_rules
about: >-
  Which local rule can move the feedback's push into the weights? The paper leaves that open. Each
  rule teaches the task of duffing.yaml, at the best of five rates tried on other seeds.

params:
  rule: feedback_hebb
  spiking: false
  rate: 0.1
  feedback: actor_critic
  neurons: 100
  episodes: 12
  epochs: 3

run: {dt: 0.1}

blocks:
  data: {type: plant_episodes, plant: duffing, episodes: $episodes, tests: ceil($episodes/4)}
  net: {type: controlled_network, rule: $rule, spiking: $spiking, feedback: $feedback, neurons: $neurons}

connections:
  - {from: data.input, to: net}
  - {from: data.target, to: net.target}

phases:
  - &episode {name: record, repeat: data.tape.episodes, duration: data.tape.duration, reset: true}
  - {<<: *episode, name: pretrain, repeat: data.tape.train_episodes}
  - {<<: *episode, name: before, repeat: data.tape.test_episodes, learn: false}
  - name: epoch
    repeat: $epochs
    set: {net.rate: $rate*(1 - trial/$epochs)}
    phases: [{<<: *episode, name: train, repeat: data.tape.train_episodes}]
  - {<<: *episode, name: after, repeat: data.tape.test_episodes, learn: false}

probes:
  output: {from: net, phase: [before, after], store: false}
  target: {from: data.target, phase: [before, after], store: false}
  error: {from: net.error, phase: train, store: false}

metrics:
  nrmse_before: &score {type: nrmse, of: output, against: target, phase: before, samples: [50, 500]}
  nrmse_after: {<<: *score, phase: after}
  error_while_taught: {type: rms, of: error, phase: train, per: trial}

study:
  variants:
    feedback_hebb: {}
    gated_hebb: {rule: gated_hebb, rate: 0.03}
    oja: {rule: oja, rate: 1e-3}
    spiking_feedback_hebb: {spiking: true}
    spiking_gated_hebb: {spiking: true, rule: gated_hebb, rate: 0.03}
    spiking_oja: {spiking: true, rule: oja, rate: 3e-4}
    spiking_stdp: {spiking: true, rule: stdp, rate: 3e-4}
  seeds: 2

expect:
  - {where: {rule: [feedback_hebb, gated_hebb]}, that: mean(nrmse_after) < 0.85*mean(nrmse_before)}
  - {where: feedback_hebb, against: gated_hebb, that: mean(nrmse_after) < mean(against.nrmse_after)}
  # Rules that see neither the feedback nor its timing learn next to nothing.
  - {where: {rule: [oja, stdp]}, that: mean(nrmse_after) > 0.93*mean(nrmse_before)}
