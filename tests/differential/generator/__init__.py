"""A seeded generator of well-typed .devs programs. `program.generate` is the way in."""
