"""Real-time action recognition for the Kinect v2."""
