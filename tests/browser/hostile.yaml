name: "<script>alert(\"it's\")</script>"
about: "</p><img src=absent onerror=alert(1)> \"double\" & 'single' \a \uFFFF ]]> <!-- 100%s"

params: {word: plain, growth: -1}
run: {duration: 200 ms, dt: 1 ms}

# </pre><script>alert(2)</script>
blocks:
  x: {type: ode, equations: dx/dt = $growth*x, method: euler, initial: {x: 1}, noise: {x: 0.1}}

probes: {x: x}
metrics: {last: {type: final, of: x}}

study:
  grid:
    word: ["</text></svg><script>alert(3)</script>", "\" onload=\"alert(4)", "=1+1 'a' & <b>"]
    growth: [-1, 1e9]
  seeds: 2
