# Copy this file, and describe your own tool. Metres and radians. Every parameter is in docs/reference/node.md.
/**:
  ros__parameters:
    frame_id: map
    terrain: {size: [20.0, 14.0], center: [0.0, 0.0], cell_size: 0.05}
    # Or a survey: terrain: {file: site.tif, cell_size: 0.05, origin: center}
    # More in the maps: maps: {layers: [loose_depth, change, material, cut_fill]}, with design: {file: pad.tif}
    soil: {preset: loam}  # or sand, gravel, clay, rock or lunar_regolith
    # For other soils under that one, list them from the top down, and say where each starts:
    # strata: [clay, bedrock]
    # clay: {preset: clay, depth: 0.6}
    # bedrock: {preset: rock, file: rockhead.tif}
    # For a link of /robot_description, its name here is enough, with no section below.
    bodies: [scoop]
    scoop:
      frame: bucket_link
      shape: bucket
      # Three points of the bucket's mid-plane, in bucket_link.
      joint: [0.0, 0.0, 0.0]
      base: [0.0, 0.0, -1.0]
      teeth: [1.4, 0.0, -1.0]
      width: 1.2
    # For ruts, add wheels or tracks to bodies. The offset sinks this sole 4 cm under base_link:
    # left: {shape: track, frame: base_link, length: 2.0, width: 0.4, height: 0.6, offset: [0.0, 0.8, -0.04]}
