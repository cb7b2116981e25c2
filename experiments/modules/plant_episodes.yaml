modules:
  plant_episodes:
    about: >-
      A data set made by driving a plant from rest with random steps. The run starts with
      `episodes` + `tests` trials of a phase `record`; each later trial plays one, standardised.
    params:
      plant: duffing
      limits: 2       # each control is uniform within plus or minus its limit
      hold: 10        # steps between draws
      steps: 500      # in an episode
      episodes: 40
      tests: 10
      test_phases: [before, after]
    outputs: {input: tape, target: tape.target}
    blocks:
      rig: {type: driven_plant, plant: $plant, limits: $limits, hold: $hold}
      tape: {type: replay, episodes: $episodes, tests: $tests, steps: $steps, test_phases: $test_phases}
    connections:
      - {from: tape.recording, to: rig.enable}
      - {from: rig.control, to: tape}
      - {from: rig.state, to: tape.target}

  driven_plant:
    about: A plant whose control jumps to a new uniform draw every `hold` steps.
    params: {plant: duffing, limits: 2, hold: 10}
    outputs: {state: plant, control: control}
    blocks:
      control: {type: state, variables: {u: 0*$limits}, when: round(phase.t/dt) % $hold == 0,
                update: "u = uniform(-$limits, $limits)"}
      plant: {type: $plant, method: rk4}
    connections: [{from: control, to: plant}]
