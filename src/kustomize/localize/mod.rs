//! A copy of a kustomization that needs no network.
