apiVersion: v1
kind: Service
metadata:
  name: picket
spec:
  selector:
    app.kubernetes.io/name: picket
  ports:
    - name: mcp
      port: 8080
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: picket
spec:
  # Sessions live in this process, and the vault and the questions on its volume. Scale the browsers instead.
  replicas: 1
  serviceName: picket
  selector:
    matchLabels:
      app.kubernetes.io/name: picket
  template:
    metadata:
      labels:
        app.kubernetes.io/name: picket
    spec:
      automountServiceAccountToken: false
      # Or the service above would set PICKET_PORT, which is no setting and stops Picket.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
        sysctls:
          # Each tab's proxy takes a port from this range, which the network policies name.
          - name: net.ipv4.ip_local_port_range
            value: "32768 60999"
      containers:
        - name: picket
          image: picket
          args: [mcp, --http, "0.0.0.0:8080"]
          env:
            - name: PICKET_CDP
              value: http://chromium:9222
            # A folder below the volume's root, which fsGroup opens to the group.
            - name: PICKET_HOME
              value: /var/lib/picket/home
            - name: PICKET_MCP_TOKEN_FILE
              value: /var/lib/picket/home/token
            - name: PICKET_MCP_HOSTS
              value: picket.picket,picket.picket.svc,picket.picket.svc.cluster.local
          envFrom:
            - secretRef:
                name: picket-settings
                optional: true
          ports:
            - name: mcp
              containerPort: 8080
          # Not /healthz, which fails while the kill switch is on: clients should then be told so.
          readinessProbe:
            tcpSocket:
              port: mcp
          livenessProbe:
            tcpSocket:
              port: mcp
            initialDelaySeconds: 10
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: home, mountPath: /var/lib/picket}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
  volumeClaimTemplates:
    - metadata:
        name: home
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
