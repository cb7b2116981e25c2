name: concepts
about: >-
  Three nodes learn, by a gated Hebbian rule, which part of a feature field each stands for. Does a
  node then recall its feature, and a feature name its node? The plain rule decays every weight
  whenever the gate opens, so each concept wears down the others.

params:
  rule: source_gated
  blocked: 0 # whether all showings of a concept come together
  concept: 0
  jitter: 0
  word: 0
  feature: 0
  boost: 0
  teaching: 0
  places: [15, 50, 80]
run: {dt: 2 ms}

blocks:
  spoken: {type: source, value: "$word*(range(3) == $concept)"}
  shown: {type: bump, centre: "$places[$concept] + $jitter", sigma: 4, amplitude: $feature}
  everywhere: {type: source, value: $boost}
  features: {type: field, shape: 100, tau: 20 ms, noise: 0.5}
  names: {type: node, size: 3, tau: 20 ms, noise: 0.5, self_excitation: 3, mutual: -6}
  together: {type: node, tau: 20 ms, resting_level: -9}
  recalling: {type: hebb, tau: 500 ms, rule: $rule}
  # The same weights seen from the other end, where the nodes are the targets.
  naming: {type: hebb, if: {$rule: source_gated}, tau: 500 ms, rule: target_gated}
  plain_naming: {type: hebb, if: {$rule: plain}, tau: 500 ms, rule: plain}
  peak: {type: peaks, absent: -50}

connections:
  - {from: spoken, to: names}
  - {from: shown, to: features}
  - {from: everywhere, to: names}
  - {from: everywhere, to: features}
  - {from: features, to: features, kernel: {gaussians: [{amplitude: 12, sigma: 4}], global: -0.4}}
  - {name: meaning, from: names, to: features, transform: 0, weight: 6, learn: recalling}
  - {if: {$rule: source_gated}, from: features, to: names, transform: 0, weight: 0.8, learn: naming}
  - {if: {$rule: plain}, from: features, to: names, transform: 0, weight: 0.8, learn: plain_naming}
  - {from: names, to: together, function: $teaching*6*sum(x)}
  - {from: features, to: together, function: $teaching*0.5*sum(x)}
  - {from: together, to: recalling.gate}
  - {if: {$rule: source_gated}, from: together, to: naming.gate}
  - {if: {$rule: plain}, from: together, to: plain_naming.gate}
  - {from: features, to: peak}

phases:
  - name: teach
    repeat: 18
    set: {teaching: 1, concept: "if($blocked, floor(trial/6), trial % 3)", jitter: "uniform(-2, 2)"}
    phases:
      - {name: both, duration: 400 ms, set: {word: 8, feature: 8}}
      - {name: clear, duration: 100 ms, set: {boost: -15}}
      - {name: rest, duration: 100 ms}
  - {name: recall, repeat: 3, duration: 400 ms, reset: true, set: {concept: trial, word: 8}}
  - {name: name, repeat: 3, duration: 400 ms, reset: true, set: {concept: trial, feature: 8}}

probes:
  weights: {from: meaning.weights, every: 600 ms}
  recalled: {from: peak, function: "abs(x - $places[$concept]) < 3", store: false}
  named: {from: names, function: "all((x > 0.5) == (range(3) == $concept))", store: false}

# The shares of the three concepts.
metrics:
  recalled: {type: final, of: recalled, phase: recall, per: trial}
  named: {type: final, of: named, phase: name, per: trial}
  strongest: {type: max, of: weights, phase: recall}

study:
  grid: {rule: [source_gated, plain], blocked: [0, 1]}
  seeds: 10

expect:
  - {where: {rule: source_gated}, that: min(recalled) == 1 and min(named) == 1}
  - {where: {rule: plain, blocked: 0}, that: max(strongest) < 0.6 and mean(recalled) < 0.5}
  - {where: {rule: plain, blocked: 1}, that: abs(mean(recalled) - 1/3) < 0.05}
