# A convolution is a product of Fourier coefficients (Plate 1995). Each of the d/2 + 1 complex
# products takes four real ones, which stand in the order re re, im im, re im, im re.
modules:
  circular_convolution:
    about: Spiking neurons that bind the vectors `a` and `b` by circular convolution.
    params:
      dimensions: 16
      neurons: 200 # for each real product
      magnitude: 1 # the length of either input
      invert_a: false # takes the involution of the input, which unbinds
      invert_b: false
      model: lif
      # What follows is derived.
      bins: floor($dimensions/2) + 1
      bin: range($bins)
      angle: 2*pi/$dimensions*outer($bin, range($dimensions))
      re: cos($angle)
      im: -sin($angle)
      im_a: if($invert_a, -$im, $im)
      im_b: if($invert_b, -$im, $im)
      share: outer(if($bin == 0 or 2*$bin == $dimensions, 1, 2)/$dimensions, ones($dimensions))
      stacked: [4*$bins, $dimensions]
    inputs: {a: a, b: b}
    outputs: {out: output}
    blocks:
      a: {type: transform, matrix: "reshape([$re, $im_a, $re, $im_a], $stacked)"}
      b: {type: transform, matrix: "reshape([$re, $im_b, $im_b, $re], $stacked)"}
      products:
        type: product
        dimensions: 4*$bins
        neurons: $neurons
        magnitude: 2*$magnitude
        model: $model
      output:
        type: transform
        matrix: transpose(reshape([$share*$re, -$share*$re, $share*$im, $share*$im], $stacked))
    connections:
      - {from: a, to: products.a}
      - {from: b, to: products.b}
      - {from: products, to: output}
