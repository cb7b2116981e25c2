name: serial-order
about: >-
  Ordinal nodes learn a sequence of places from one showing, a repeat included, and a hand then
  visits them in order. No clock paces it: each step ends when its condition of satisfaction is met,
  however fast the hand is.

params:
  sequence: [20, 70, 45, 70]
  speed: 100 Hz # sites a second
  learning: true
  go: 1
  place: 0
  cue: 0
  advance: 0
  acting: 0
run: {dt: 2 ms}

blocks:
  go: {type: source, value: $go}
  advance: {type: source, value: $advance}
  shown: {type: bump, centre: $place, sigma: 4, amplitude: $cue}
  order: {type: serial_order, items: size($sequence), noise: 0.2}
  goal: {type: field, shape: 100, circular: false, noise: 0.5}
  rule: {type: hebb, tau: 100 ms}
  where: {type: peaks, absent: 0}
  reach: {type: intention, noise: 0.2}
  hand:
    type: state
    inputs: [goal, moving]
    variables: {x: 0}
    update: x += moving*dt*$speed*tanh(goal - x)
  arrived: {type: function, inputs: [goal, hand], value: abs(goal - hand) < 0.5}
  log:
    type: state
    inputs: [hand, satisfied]
    variables: {visits: zeros(size($sequence)), count: 0, was: 0}
    update: |
      is = satisfied > 0.5
      visits += (is > was)*(range(size(visits)) == count)*hand
      count += is > was
      was = is

connections:
  - {from: go, to: order.go}
  - {from: advance, to: order.next}
  - {from: shown, to: goal}
  - {from: goal, to: goal, kernel: {gaussians: [{amplitude: 8, sigma: 4}], global: -0.4}}
  - {from: order, to: goal, transform: 0, weight: 8*$acting, learn: rule}
  - {from: goal, to: where}
  - {from: where.count, to: reach.task, weight: $acting}
  - {from: reach, to: hand.moving}
  - {from: where, to: hand.goal}
  - {from: where, to: arrived.goal}
  - {from: hand, to: arrived.hand}
  - {from: arrived, to: reach.condition}
  - {from: reach.satisfied, to: order.next}
  - {from: hand, to: log.hand}
  - {from: reach.satisfied, to: log.satisfied}

phases:
  - name: show
    repeat: size($sequence)
    learn: $learning
    set: {place: "$sequence[trial]"}
    phases:
      - {name: item, duration: 400 ms, set: {cue: 8}}
      - {name: between, duration: 100 ms, set: {advance: 1}, learn: false}
  - {name: pause, duration: 200 ms, set: {go: 0}, learn: false}
  - {name: act, duration: 10 s, until: order.finished > 0.9, set: {acting: 1}, learn: false}

probes:
  step: {from: order, every: 10 ms}
  goal: {from: goal.activation, every: 20 ms}
  hand: {from: hand, every: 10 ms}
  miss: {from: log.visits, function: max(abs(x - $sequence)), store: false}
  visits: {from: log.count, store: false}
  finished: {from: order.finished, store: false}

metrics:
  miss: {type: final, of: miss}
  visits: {type: final, of: visits}
  seconds: {type: crossing, of: finished, level: 0.5, phase: act}

study: {grid: {speed: [30 Hz, 300 Hz], learning: [true, false]}, seeds: 3}

expect:
  - {where: {learning: true}, that: all(visits == 4) and max(miss) < 1.5}
  - {where: {learning: true, speed: 30 Hz}, that: min(seconds) > 4}
  - {where: {learning: true, speed: 300 Hz}, that: max(seconds) < 1.5}
  - {where: {learning: false}, that: all(visits == 0)}
