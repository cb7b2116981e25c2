name: double-step
about: >-
  Two targets flash, and the eye visits both in the dark. A young model remembers the second on the
  retina, so it repeats a vector that the first saccade has made stale. An older one has moved that
  memory to body coordinates, which helps only once its saccades are calibrated.

include: [modules/looking.yaml]
params:
  older: 1
  practice: 300 # targets before the test
  light: 1
  showing: [1, 0, 0] # the practice target, the first flash, the second, or else the centre
  first: 0
  second: 0
run: {dt: 2 ms}

blocks:
  world: {type: experimenter}
  eye: {type: eye, brightness: $light}
  net: {type: sequencing_looker, matures: $older, competence: $practice == 0}
  screen: {type: function, value: "$showing @ concat(x, $first, $second)"}

connections:
  - {from: world.target, to: screen}
  - {from: screen, to: eye.target}
  - {from: eye.image, to: net.image}
  - {from: eye.position, to: net.position}
  - {from: net, to: eye}
  - {from: eye, to: world.gaze}
  - {from: net.burst, to: world.burst}

phases:
  - {name: practice, repeat: $practice, duration: 10 s, until: world.done and phase.t > 0}
  - name: test
    repeat: 20
    learn: false
    # The flashes lie on opposite sides of a central light, which the eye finds by itself.
    set: {first: "uniform(8, 15)*(-1)^trial", second: "-uniform(8, 15)*(-1)^trial"}
    phases:
      - {name: fixate, duration: 3 s, set: {showing: [0, 0, 0]}}
      - {name: first_flash, duration: 80 ms, set: {showing: [0, 1, 0]}}
      - {name: second_flash, duration: 80 ms, set: {showing: [0, 0, 1]}}
      - {name: dark, duration: 1500 ms, set: {light: 0}}

probes:
  gaze: {from: eye, every: 10 ms, phase: test}
  miss: {from: eye, function: abs(x - $second), store: false}
  stale_miss: {from: eye, function: abs(x - $first - $second), store: false}
  saccades: {from: world.saccades, store: false}

metrics:
  second_error: &trials {type: final, of: miss, phase: dark, per: trial}
  from_stale_vector: {<<: *trials, of: stale_miss}
  saccades: {<<: *trials, of: saccades}

study:
  grid: {older: [0, 1], practice: [0, 300]}
  seeds: 2

expect:
  - {where: {older: 1, practice: 300}, that: mean(second_error) < 2}
  - {where: {older: 0, practice: 300}, that: mean(second_error) > 8 and mean(from_stale_vector) < 2}
  - {where: {practice: 0}, that: mean(second_error) > 4}
  - abs(mean(saccades) - 2) < 0.1
