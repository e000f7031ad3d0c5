apiVersion: v1
kind: Service
metadata:
  name: chromium
spec:
  # Headless: the name gives each ready browser's address, and Picket keeps a session on the one that it began on.
  clusterIP: None
  selector:
    app.kubernetes.io/name: chromium
  ports:
    - name: devtools
      port: 9222
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chromium
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: chromium
  template:
    metadata:
      labels:
        app.kubernetes.io/name: chromium
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pod's first process then reaps those that a killed browser leaves.
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 310
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        # The runtime's own profile forbids the namespaces that Chromium's sandbox is made of.
        seccompProfile:
          type: Localhost
          localhostProfile: picket/chromium-seccomp.json
      containers:
        - name: chromium
          image: picket-chromium
          args: [chromium, --listen, "0.0.0.0:9222", --keep-trying]
          ports:
            - name: devtools
              containerPort: 9222
          # A browser that cannot start stays unready with its cause in the log, for a day.
          startupProbe:
            httpGet: {path: /json/version, port: devtools}
            periodSeconds: 3
            failureThreshold: 28800
          readinessProbe:
            httpGet: {path: /json/version, port: devtools}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /json/version, port: devtools}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # A pod that is ending leaves the service at once, and its sessions get five more minutes.
            preStop:
              sleep: {seconds: 300}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "4", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 512Mi}
        - name: shm
          emptyDir: {medium: Memory, sizeLimit: 512Mi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: chromium
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: chromium
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown:
      # As long as an idle session lasts, since it costs no CPU.
      stabilizationWindowSeconds: 900
