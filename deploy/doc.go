// Package deploy holds what docker-compose.yml needs beside the Dockerfile, and
// the test of that deployment.
package deploy
