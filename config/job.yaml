# Three driven machines on one site, for job.launch.py. Their parameters are in docs/reference/machines.md.
/**:
  ros__parameters:
    terrain: {size: [22.0, 22.0], center: [-5.0, 4.0], cell_size: 0.05}
    soil: {preset: loam}
    clock: {publish: true, speed: 1.0}
    machines: [excavator, carrier, dozer]
    excavator: {preset: excavator, position: [-10.5, -3.0]}
    carrier: {preset: carrier, position: [-5.9, 1.2], heading: 1.5708}
    dozer: {preset: dozer, position: [1.0, 6.0], heading: 3.1416}
    sensors: [roof_lidar]
    roof_lidar:
      type: lidar
      machine: excavator
      link: cab_link
      offset: [1.1, 0.85, 3.6]
      elevations: [-0.61, 0.17]
      noise: 0.01
