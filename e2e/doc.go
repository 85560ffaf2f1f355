// Package e2e applies Purlin's output to a real API server, with kubectl,
// Terraform and OpenTofu. Its tests need the build tag e2e; run make e2e.
package e2e
