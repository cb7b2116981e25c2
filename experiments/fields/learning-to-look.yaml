name: learning-to-look
about: >-
  Can a network calibrate its own saccades, and follow a weakened muscle, with no teacher and no
  trial clock? Targets move once they are fixated. The phases only count them: nothing in the
  network is reset, clamped or told when to learn.

include: [modules/looking.yaml]
params: {rate: 8, muscle: 0.9, learning: true}
run: {dt: 2 ms}

blocks:
  world: {type: experimenter}
  eye: {type: eye, gain: $muscle}
  net: {type: sequencing_looker, rate: $rate}

connections:
  - {from: world.target, to: eye.target}
  - {from: eye.image, to: net.image}
  - {from: eye.position, to: net.position}
  - {from: net, to: eye}
  - {from: eye, to: world.gaze}
  - {from: net.burst, to: world.burst}

phases:
  - &targets
    name: practice
    repeat: 300
    duration: 10 s
    until: world.done and phase.t > 0
    learn: $learning
  - {<<: *targets, name: weakened, repeat: 60, set: {muscle: 0.63}}

probes:
  gaze: {from: eye, every: 20 ms}
  target: {from: world.target, every: 20 ms}
  error: {from: world.error, store: false}
  saccades: {from: world.saccades, store: false}
  body_frame: {from: net.body_frame, every: 1 s}

# The error is that of the first saccade to each target, in degrees.
metrics:
  error: &error {type: final, of: error, phase: practice, per: trial}
  early_error: {<<: *error, trials: [0, 10]}
  late_error: {<<: *error, trials: [250, 300]}
  weakened_error: {<<: *error, phase: weakened, trials: [0, 5]}
  adapted_error: {<<: *error, phase: weakened, trials: [40, 60]}
  late_saccades: {<<: *error, of: saccades, trials: [250, 300]}
  body_frame: {type: final, of: body_frame, phase: practice}

study: {seeds: 5}

expect:
  - mean(early_error) > 4 and mean(late_error) < 1
  - mean(late_saccades) < 1.1
  - mean(weakened_error) > 3 and mean(adapted_error) < 1.3
  - min(body_frame) > 0.9
