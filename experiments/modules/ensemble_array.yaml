modules:
  ensemble_array:
    about: >-
      A long vector held by many small ensembles, which is cheaper and more accurate than one
      large one. The output is the vector, decoded and unfiltered.
    params:
      ensembles: 1
      neurons: 100 # in each ensemble
      dimensions: 1 # of each ensemble
      radius: 1
      model: lif
      max_rates: uniform(200, 400)
      intercepts: uniform(-1, 0.9)
      encoders: null
    inputs: {in: input}
    outputs: {out: output}
    blocks:
      input: {type: sum, size: $ensembles*$dimensions}
      part:
        type: ensemble
        copies: $ensembles
        neurons: $neurons
        dimensions: $dimensions
        radius: $radius
        model: $model
        max_rates: $max_rates
        intercepts: $intercepts
        encoders: $encoders
      output: {type: sum, size: $ensembles*$dimensions}
    connections:
      - copies: $ensembles
        from: input[$index*$dimensions:($index + 1)*$dimensions]
        to: part[$index]
      - copies: $ensembles
        from: part[$index]
        to: output[$index*$dimensions:($index + 1)*$dimensions]
