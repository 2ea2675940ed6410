//! Changes to a kustomization file.
