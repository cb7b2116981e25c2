# An eye, and a network that learns to point it. The network is an original construction after
# Schöner's lecture "DFT and learning" and Sandamirskaya and Storck (2015). Positions are in degrees.
modules:
  eye:
    about: >-
      A saturating, noisy plant whose gain depends on where it points. It senses the image of a
      target, and its own direction.
    params: {axes: 1, gain: 0.9, limit: 35, brightness: 1}
    inputs: {command: muscle.v, target: image.shift}
    outputs: {gaze: muscle.gaze, image: image, position: position}
    blocks:
      tremor: {type: noise, size: $axes, intensity: 0.15*sqrt(1 ms)}
      muscle:
        type: ode
        method: euler
        inputs: {v: $axes, tremor: $axes}
        equations: dgaze/dt = $gain*(1 + 0.01*gaze)*1.5*tanh(v/1.5)*(1 + tremor)/(1 ms)
        initial: {gaze: zeros($axes)}
        bounds: {gaze: [-$limit, $limit]}
      image: {type: bump, sigma: 3, amplitude: $brightness}
      position: {type: bump, sigma: 3}
    connections:
      - {from: tremor, to: muscle.tremor}
      - {from: muscle, to: image.shift, weight: -1}
      - {from: muscle, to: position.shift}

  looker:
    about: >-
      Sees an image, senses its gaze, and gives an eye's velocity. Its nodes order the saccade, the
      evaluation and the learning by themselves.
    params:
      axes: 1
      sites: 81
      spacing: 1
      tau: 10 ms
      sustain: 24 # the excitation that holds a peak in a memory field
      compete: -0.7 # the global inhibition there
      admit: 8 # the weight into those fields
      per_site: 1 # scales sums over a field to the size of its peaks
      gaze_tuning: 6 # how widely learning spreads to other directions of gaze
      rate: 8 # of learning, per millisecond
      initial_gain: 0.5
      # Derived from those.
      origin: -$spacing*($sites - 1)/2
      shape: $sites*ones($axes)
      strides: reshape($sites^range($axes)[::-1], [$axes, 1])
      positions: $origin + $spacing*(floor(range($sites^$axes)/$strides) % $sites)
      memory_kernel: {gaussians: [{amplitude: $sustain, sigma: 3}], global: $compete}
    inputs: {image: image, position: position}
    outputs: {command: command, burst: burst, gains: map.gains}

    blocks:
      image: {type: sum}
      position: {type: sum}

      retina: &field
        type: field
        shape: $shape
        spacing: $spacing
        origin: $origin
        circular: false
        tau: $tau
        beta: 2
        noise: 0.5
      target: *field # visual memory
      start: *field # motor memory: the gaze before the saccade

      to_target: {type: gate}
      to_start: {type: gate}
      retina_share: {type: normalise}
      target_share: {type: normalise}
      start_share: {type: normalise}
      error: {type: transform, matrix: $positions}

      seen: &node {type: node, tau: $tau, noise: 0.1, resting_level: -3}
      off_fovea: {<<: *node, resting_level: -5, self_excitation: 2}
      intention: {<<: *node, resting_level: -4, self_excitation: 2}
      go: {<<: *node, tau: 150 ms, resting_level: -5, self_excitation: 1}
      burst: {<<: *node, resting_level: -10, self_excitation: 3}
      ended: {<<: *node, tau: 50 ms, resting_level: -8, self_excitation: 8}
      settled: {<<: *node, tau: 60 ms, resting_level: -5, self_excitation: 1}
      learn: {<<: *node, resting_level: -10, self_excitation: 2}
      clear: {<<: *node, tau: 60 ms, resting_level: -5, self_excitation: 3}

      map:
        type: gain_map
        outputs: $axes
        initial: $initial_gain
        tau: 1 ms/$rate
        negligible: 1e-4
      command: {type: function, inputs: [gain, aim], value: gain*aim/40}
      shortfall: {type: function, inputs: [error, inverse], value: error*inverse}
      saturated: {type: function, value: 0.2*tanh(x/0.2)}

    connections:
      # Seeing, which the burst suppresses.
      - {from: image, to: retina, weight: 8}
      - {from: retina, to: retina, kernel: {gaussians: [{amplitude: 4, sigma: 3}]}}
      - {from: burst, to: retina, weight: -15}
      - {from: retina, to: retina_share}
      - {from: retina_share, to: error}
      - {from: retina, to: seen, function: $per_site*sum(x)}
      - {from: error, to: off_fovea, function: 2*norm(x)}

      # Remembering the target and the gaze until the outcome is known.
      - {from: retina, to: to_target, kernel: {gaussians: [{amplitude: $admit, sigma: 2}]}}
      - {from: off_fovea, to: to_target.open}
      - {from: intention, to: to_target.shut}
      - {from: to_target, to: target}
      - {from: target, to: target, kernel: $memory_kernel}
      - {from: clear, to: target, weight: -30}
      - {from: target, to: target_share}
      - {from: position, to: to_start, weight: $admit}
      - {from: go, to: to_start.shut}
      - {from: to_start, to: start}
      - {from: start, to: start, kernel: $memory_kernel}
      - {from: clear, to: start, weight: -30}
      - {from: start, to: start_share}

      # Ordering: intend, go, burst, end, settle, learn, clear.
      - {from: target, to: intention, function: 0.8*$per_site*sum(x)}
      - {from: intention, to: go, weight: 8}
      - {from: clear, to: go, weight: -10}
      - {from: go, to: burst, weight: 6}
      - {from: intention, to: burst, weight: 6}
      - {from: ended, to: burst, weight: -20}
      - {from: intention, to: ended, weight: 3}
      - {from: burst, to: ended, weight: 10}
      - {from: ended, to: settled, weight: 8}
      - {from: settled, to: learn, weight: 6}
      - {from: seen, to: learn, weight: 6}
      - {from: clear, to: learn, weight: -30}
      - {from: settled, to: clear, weight: 8}

      # Moving, and learning from the error as a fraction of the aim. The tanh keeps a target that
      # jumps during the sequence from teaching a huge false error.
      - {from: target_share, to: map, kernel: {gaussians: [{sigma: 3}]}}
      - {from: start_share, to: map.steer, kernel: {gaussians: [{sigma: $gaze_tuning}]}}
      - {from: burst, to: map.read}
      - {from: map, to: command.gain}
      - {from: target_share, to: command.aim, transform: $positions}
      - {from: error, to: shortfall.error}
      - {from: target_share, to: shortfall.inverse, transform: $positions/($positions^2 + 25)}
      - {from: shortfall, to: saturated, synapse: $tau}
      - {from: saturated, to: map.error}
      - {from: learn, to: map.gate}

  sequencing_looker:
    about: >-
      A looker in one dimension that holds a second target while it looks at the first. That memory
      is retinal at first, and moves to body coordinates once most saccades reach the fovea.
    params: {rate: 8, matures: true, competence: 0}
    inputs: {image: look.image, position: look.position}
    outputs: {command: look.command, burst: look.burst, body_frame: body_frame}

    blocks:
      look: {type: looker, rate: $rate}
      next: {type: field, shape: 81, origin: -40, circular: false, beta: 2, noise: 0.5}
      competence: {type: memory_trace, tau: 1500 ms, initial: $competence}
      body_frame: {type: node, tau: 100 ms, resting_level: -14, self_excitation: 4, noise: 0.1}
      ahead: {type: bump, sigma: 3, normalised: true}
      frame: {type: function, inputs: [body, start, ahead], value: body*start + (1 - body)*ahead}
      store:
        type: function
        inputs: [retina, target, off, intention, go]
        value: 12*off*intention*(1 - go)*retina - 20*target
      to_frame: {type: shift}
      to_retina: {type: shift, direction: backward}
      recall: {type: function, inputs: [next, seen, busy], value: 10*(1 - seen)*(1 - busy)*next}

    connections:
      - {from: look.off_fovea, to: competence, function: 1 - x}
      - {from: look.learn, to: competence.gate}
      - {from: competence, to: body_frame, weight: 16*$matures}
      - {from: body_frame, to: frame.body}
      - {from: look.start_share, to: frame.start}
      - {from: ahead, to: frame.ahead}
      - {from: frame, to: to_frame.steer}
      - {from: frame, to: to_retina.steer}

      - {from: look.retina, to: store.retina}
      - {from: look.target, to: store.target}
      - {from: look.off_fovea, to: store.off}
      - {from: look.intention, to: store.intention}
      - {from: look.go, to: store.go}
      - {from: store, to: to_frame}
      - {from: to_frame, to: next}
      - {from: next, to: next, kernel: {gaussians: [{amplitude: 24, sigma: 3}], global: -0.7}}
      - {from: look.learn, to: next, weight: -30}

      - {from: next, to: to_retina}
      - {from: to_retina, to: recall.next}
      - {from: look.seen, to: recall.seen}
      - {from: look.intention, to: recall.busy}
      - {from: recall, to: look.target}

  experimenter:
    about: >-
      Shows a new target at the start of each trial, and scores the saccades to it. It is `done`
      after 300 ms of fixation.
    params: {axes: 1, extent: 20, nearest: 8, farthest: 30}
    inputs: {gaze: score.gaze, burst: score.burst}
    outputs: {target: score.target, error: score.error, saccades: score.saccades, done: score.done}
    blocks:
      score:
        type: state
        inputs: {gaze: $axes, burst: 1}
        variables: {target: zeros($axes), error: 0, saccades: 0, moving: 0, fixated: 0, done: 0}
        update: |
          miss = norm(target - gaze)
          landed = moving and burst < 0.01
          moving = burst > 0.5 or moving and not landed
          saccades += landed
          error = if(saccades == landed, miss, error)
          fixated = if(miss < 2.5, fixated + dt, 0)
          done = fixated >= 300 ms
        events:
          - when: phase.t == 0
            update: |
              places = uniform(-$extent, $extent, [64, $axes])
              distances = norm(places - gaze, 1)
              target = places[argmax($nearest <= distances <= $farthest)]
              saccades = 0
              fixated = 0
              done = 0
