// Package deploy holds what docker-compose.yml needs beside the Dockerfile, the
// Kubernetes manifests, and the tests of both deployments.
package deploy
