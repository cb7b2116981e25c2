# ab = ((a + b)^2 - (a - b)^2) / 4, and one-dimensional ensembles square well (Gosmann 2015).
modules:
  product:
    about: Spiking neurons that multiply the vectors `a` and `b`, element by element.
    params:
      dimensions: 1
      neurons: 200 # for each element
      magnitude: 1 # the largest element of either input
      model: lif
    inputs: {a: a, b: b}
    outputs: {out: output}
    blocks:
      a: {type: sum, size: $dimensions}
      b: {type: sum, size: $dimensions}
      terms: {type: function, inputs: [a, b], value: "concat(a + b, a - b)"}
      square:
        type: ensemble
        copies: 2*$dimensions
        neurons: max(1, floor($neurons/2))
        radius: 2*$magnitude
        model: $model
      squares: {type: sum, size: 2*$dimensions}
      output: {type: function, value: "(x[:$dimensions] - x[$dimensions:])/4"}
    connections:
      - {from: a, to: terms.a}
      - {from: b, to: terms.b}
      - {copies: 2*$dimensions, from: "terms[$index]", to: "square[$index]"}
      - {copies: 2*$dimensions, from: "square[$index]", to: "squares[$index]", function: x^2}
      - {from: squares, to: output}
