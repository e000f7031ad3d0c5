# A browser hears only from Picket, and reaches only Picket's proxies: no DNS, and not the MCP port.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: chromium
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: chromium
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: picket
      ports:
        - port: 9222
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: picket
      ports:
        - {port: 32768, endPort: 60999}
---
# Picket's own address guard decides where it may go.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: picket
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: picket
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: chromium
      ports:
        - {port: 32768, endPort: 60999}
    - from:
        - namespaceSelector:
            matchLabels:
              picket-client: "true"
      ports:
        - port: 8080
