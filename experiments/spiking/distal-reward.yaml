name: distal-reward
about: >-
  One synapse among 80,000 is singled out by reward that comes 1 to 3 s late (Izhikevich 2007).
  Dopamine follows each time that cell 1 fires within 10 ms after cell 0. In the control, it
  follows such pairs of two cells that the synapse does not join.

params:
  watched: 0 # the first cell of the pair that earns reward
  duration: 50 min

run: {duration: $duration, dt: 1 ms, until: chosen.weights >= 3.9}

blocks:
  net:
    type: izhikevich
    count: 1000
    a: "if(range(1000) < 800, 0.02, 0.1)"
    d: "if(range(1000) < 800, 8, 2)"
  thalamus: {type: source, value: "uniform(-6.5, 6.5, 1000)"}
  rule: &rule
    {type: reward_stdp, a_plus: 0.1, a_minus: 0.15, tau_eligibility: 1 s, every: 50 ms, bounds: [0, 4]}
  same_rule: *rule
  teacher:
    type: state
    inputs: {fired: 2}
    variables: {last: -1, due: -ones(4), rewards: 0}
    events:
      - {when: "fired[1] and t - last < 10.5 ms", update: "due = concat(step + randint(1000, 3000), due[:-1]); rewards += 1"}
      - {when: "fired[0]", update: last = t}
  dopamine:
    type: state
    inputs: [due]
    variables: {level: 0}
    update: level = 0.995*level + 0.5*sum(due == step)
  reward: {type: function, value: 100*(x + 0.002)}
  clock: {type: source, value: t / 1 min}

connections:
  - {from: thalamus, to: net.current}
  - {name: others, from: "net[:800]", to: net.v, wiring: {out_degree: 100, autapses: false}, weight: 1, delay: 1 ms, learn: rule}
  - {name: chosen, from: "net[0]", to: "net.v[1]", wiring: one_to_one, weight: 0, delay: 1 ms, learn: same_rule}
  - {from: "net[800:]", to: "net.v[:800]", wiring: {out_degree: 100}, weight: -1, delay: 1 ms}
  - {from: "net.cells.activity[$watched:$watched + 2]", to: teacher.fired}
  - {from: teacher.due, to: dopamine.due}
  - {from: dopamine, to: reward}
  - {from: reward, to: rule.reward}
  - {from: reward, to: same_rule.reward}

probes:
  spikes: {from: net, store: false}
  weight: {from: chosen.weights, every: 10 s}
  rewards: {from: teacher.rewards, every: 10 s}
  minutes: {from: clock, every: 10 s, store: false}

metrics:
  rate: {type: firing_rate, of: spikes}
  chosen: {type: weights, of: chosen.weights}
  others: {type: weights, of: others.weights}
  rivals: {type: weights, of: others.weights, statistic: fraction, above: 3.9}
  rewards: {type: final, of: rewards}
  minutes: {type: final, of: minutes}

study:
  variants:
    rewarded: {watched: 0}
    control: {watched: 2}

expect:
  - {where: rewarded, that: min(chosen) >= 3.9 and max(others) < 1.5 and max(rivals) < 0.05}
  - {where: control, that: max(chosen) < 3.9}
