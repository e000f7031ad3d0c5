# docs/deployment.md says how to build the images and what the nodes need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: picket
resources:
  - namespace.yaml
  - picket.yaml
  - chromium.yaml
  - network-policies.yaml
images:
  - name: picket
    newName: registry.example/picket
    newTag: latest
  - name: picket-chromium
    newName: registry.example/picket-chromium
    newTag: latest
