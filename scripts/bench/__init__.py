"""The benchmarks of docs/performance.md. Each measures both sides of its ratio in turns, to share the noise."""
