name: a-not-b
about: >-
  Why does an infant who has reached to A keep doing so after seeing a toy hidden at B? Each reach
  leaves a memory trace, which wins once the cue has faded. An older field, with a higher resting
  level, holds the cue by itself. Each seed is one infant.

params:
  a_trials: 6
  delay: 3 s
  trace: linear
  resting_level: -5
  cue: 0
  place: 30
  boost: 0
run: {dt: 10 ms}

blocks:
  lid_a: {type: bump, centre: 30, sigma: 4, amplitude: 1.5}
  lid_b: {type: bump, centre: 70, sigma: 4, amplitude: 1.5}
  toy: {type: bump, centre: $place, sigma: 4, amplitude: $cue}
  box: {type: source, value: $boost}
  plan: {type: field, shape: 100, tau: 50 ms, resting_level: $resting_level, noise: 5}
  linear: {type: memory_trace, if: {$trace: linear}, tau: 10 s, sigma: 3}
  ungated: {type: memory_trace, if: {$trace: ungated}, tau: 10 s, sigma: 3, gated: false}
  build_decay: {type: memory_trace, if: {$trace: build_decay}, tau: 10 s, rule: build_decay}

connections:
  - {from: lid_a, to: plan}
  - {from: lid_b, to: plan}
  - {from: toy, to: plan}
  - {from: box, to: plan}
  - {from: plan, to: plan, kernel: {gaussians: [{amplitude: 14, sigma: 4}], global: -0.4}}
  - {if: {$trace: [linear, ungated, build_decay]}, from: plan, to: $trace}
  - {if: {$trace: [linear, ungated, build_decay]}, from: $trace, to: plan}

phases:
  - name: a_trial
    repeat: $a_trials
    reset: true
    phases:
      - {name: cue_a, duration: 1 s, set: {cue: 7}}
      - {name: wait_a, duration: 3 s}
      - {name: reach_a, duration: 600 ms, set: {boost: -1.8 - $resting_level}}
      - {name: rest, duration: 2 s, set: {boost: -6}}
  - {name: cue_b, duration: 1 s, reset: true, set: {cue: 7, place: 70}}
  - {name: wait_b, duration: $delay}
  - {name: reach_b, duration: 600 ms, set: {boost: -1.8 - $resting_level}}

probes:
  chooses_a: {from: plan, function: "sum(x[20:41]) > sum(x[60:81])", store: false}

metrics:
  perseveration: {type: final, of: chooses_a}

study:
  grid:
    a_trials: [0, 2, 6]
    delay: [200 ms, 3 s]
    trace: [linear, build_decay, ungated, none]
    resting_level: [-5, -3.2]
  seeds: 100

expect:
  - where: {a_trials: 6, delay: 3 s, trace: linear, resting_level: -5}
    that: mean(perseveration) > 0.85
  - where: {a_trials: 6, delay: 3 s, trace: build_decay, resting_level: -5}
    that: mean(perseveration) > 0.85
  # Without a trace, or with one that fades between reaches, the choice is nearer to chance.
  - where: {a_trials: 6, delay: 3 s, trace: none, resting_level: -5}
    that: mean(perseveration) < 0.65
  - where: {a_trials: 6, delay: 3 s, trace: ungated, resting_level: -5}
    that: mean(perseveration) < 0.85
  - {where: {a_trials: 0}, that: mean(perseveration) < 0.65}
  - {where: {delay: 200 ms}, that: mean(perseveration) < 0.1}
  - {where: {resting_level: -3.2}, that: mean(perseveration) < 0.1}
