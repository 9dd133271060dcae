import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.Cache;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.ConnectionPool;
import okhttp3.MediaType;
import okhttp3.OkHttp;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;

/**
 * The driver for OkHttp; bench/README.md describes the protocol. With no arguments it reads one
 * command line after another from its input, split at tabs, so that compiled code stays warm.
 */
public final class OkHttpDriver {
  private static final MediaType BODY_TYPE = MediaType.get("application/octet-stream");

  private final Map<String, String> options = new HashMap<>();
  private final String url;
  private final int paths;
  private final int http;
  private final long expect;
  private final RequestBody body;
  private final OkHttpClient client;
  private EchoSocket echo;

  private OkHttpDriver(String[] arguments, Map<Map<String, String>, OkHttpClient> clients)
      throws Exception {
    for (String argument : arguments) {
      String[] pair = argument.split("=", 2);
      options.put(pair[0], pair[1]);
    }
    url = options.get("url");
    paths = number("paths");
    http = number("http");
    expect = Long.parseLong(options.get("expect"));
    body = newBody();
    Map<String, String> workload = new HashMap<>(options);
    workload.keySet().removeAll(List.of("calls", "warmup"));
    if (!clients.containsKey(workload)) clients.put(workload, newClient());
    client = clients.get(workload);
  }

  private int number(String key) {
    return Integer.parseInt(options.get(key));
  }

  private RequestBody newBody() throws IOException {
    String post = options.get("post");
    String upload = options.get("upload");
    if (post != null) return RequestBody.create(Files.readAllBytes(Path.of(post)), BODY_TYPE);
    return upload == null ? null : RequestBody.create(new File(upload), BODY_TYPE);
  }

  private X509TrustManager newTrustManager() throws Exception {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    String bundle = System.getenv("SSL_CERT_DIR") + "/ca-certificates.crt";
    try (InputStream pem = new FileInputStream(options.getOrDefault("ca", bundle))) {
      for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("root" + store.size(), root);
      }
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  private OkHttpClient newClient() throws Exception {
    X509TrustManager trust = newTrustManager();
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, new X509TrustManager[] {trust}, null);
    OkHttpClient.Builder builder =
        new OkHttpClient.Builder()
            .sslSocketFactory(tls.getSocketFactory(), trust)
            .connectionPool(new ConnectionPool(number("limit"), 5, TimeUnit.MINUTES))
            // Timeouts cost a lock and a watchdog thread's time on every read and write.
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            // Racing addresses connects on another thread, and there is only one address.
            .fastFallback(false);
    if (http == 1) builder.protocols(List.of(Protocol.HTTP_1_1));
    if (number("concurrency") == 1) builder.socketFactory(new NoDelaySockets());
    if (options.containsKey("cache")) {
      builder.cache(new Cache(new File(options.get("cache")), 64 << 20));
    }
    OkHttpClient built = builder.build();
    built.dispatcher().setMaxRequests(number("limit"));
    built.dispatcher().setMaxRequestsPerHost(number("limit"));
    return built;
  }

  /** Nagle's algorithm would hold a lone call's first request for a delayed acknowledgement. */
  private static final class NoDelaySockets extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      Socket socket = new Socket();
      socket.setTcpNoDelay(true);
      return socket;
    }

    // OkHttp asks only for unconnected sockets.

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  }

  /** The warm-up, or the measured calls. */
  private final class Batch {
    final float[] latencies;
    final boolean mustHitCache;
    final AtomicInteger begun = new AtomicInteger();
    final CountDownLatch unfinished;

    Batch(int calls, boolean measured) {
      latencies = new float[calls];
      mustHitCache = measured && options.containsKey("cache");
      unfinished = new CountDownLatch(calls);
    }

    Call newCall(int index) {
      Request.Builder request =
          new Request.Builder()
              .url(url + index % paths)
              .addHeader("accept", "application/json")
              .addHeader("authorization", "Bearer 6f1c0b9e4d7a42c8b35e90f1a7d2c4e8")
              .addHeader("user-agent", "inventory-sync/2.4 (linux; x86_64)");
      return client.newCall((body == null ? request : request.post(body)).build());
    }

    void finish(int index, long started, Response response) throws IOException {
      long size = 0;
      try (response) {
        Buffer buffer = new Buffer();
        for (long n; (n = response.body().source().read(buffer, 256 << 10)) >= 0; buffer.clear()) {
          size += n;
        }
      }
      boolean fromCache = response.networkResponse() == null;
      if (response.code() != 200
          || !fromCache && (response.protocol() == Protocol.HTTP_2 ? 2 : 1) != http
          || size != expect
          || response.header("content-type") == null
          || mustHitCache && !fromCache) {
        throw new IOException("wrong response: " + response + ", " + size + " bytes");
      }
      latencies[index] = (System.nanoTime() - started) * 1e-9f;
      unfinished.countDown();
    }

    void executeAll() {
      try {
        for (int index; (index = begun.getAndIncrement()) < latencies.length; ) {
          finish(index, System.nanoTime(), newCall(index).execute());
        }
      } catch (IOException e) {
        fail(e);
      }
    }

    void enqueueNext() {
      int index = begun.getAndIncrement();
      if (index >= latencies.length) return;
      long started = System.nanoTime();
      newCall(index)
          .enqueue(
              new Callback() {
                @Override
                public void onFailure(Call call, IOException e) {
                  fail(e);
                }

                @Override
                public void onResponse(Call call, Response response) {
                  try {
                    finish(index, started, response);
                  } catch (IOException e) {
                    fail(e);
                  }
                  enqueueNext();
                }
              });
    }

    /** Threads in execute are OkHttp's cheaper way, so it enqueues only where it must. */
    void run() throws InterruptedException {
      if (echo != null) {
        echo.run(latencies);
        return;
      }
      int concurrency = Math.min(number("concurrency"), latencies.length);
      boolean enqueue = options.get("mode").equals("callback") || concurrency > number("limit");
      for (int i = 0; i < concurrency; i++) {
        if (enqueue) enqueueNext();
        else new Thread(this::executeAll).start();
      }
      unfinished.await();
    }
  }

  static void fail(Throwable cause) {
    System.err.println(cause);
    Runtime.getRuntime().halt(1);
  }

  /** The platform bean's CPU time moves in steps of 10 ms. */
  private static double cpuSeconds() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime()
        * 1e-9;
  }

  private static double compilerSeconds() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime() * 1e-3;
  }

  private static String peakKib() throws IOException {
    return Files.readString(Path.of("/proc/self/status")).split("VmHWM:\\s*")[1].split(" ")[0];
  }

  private void measure() throws Exception {
    if (options.containsKey("burst")) {
      byte[] message = Files.readAllBytes(Path.of(options.get("post")));
      echo = new EchoSocket(client, url, message, number("burst"));
    }
    new Batch(number("warmup"), false).run();

    Batch batch = new Batch(number("calls"), true);
    double compiling = compilerSeconds();
    double cpu = cpuSeconds();
    long started = System.nanoTime();
    batch.run();
    double wall = (System.nanoTime() - started) * 1e-9;
    cpu = cpuSeconds() - cpu;
    compiling = compilerSeconds() - compiling;
    if (echo != null) echo.close();

    float[] latencies = batch.latencies;
    Arrays.sort(latencies);
    System.out.printf(
        Locale.ROOT,
        "{\"wall\":%.9f,\"cpu\":%.9f,\"p50\":%.9f,\"p99\":%.9f,\"peak_kib\":%s,"
            + "\"compiling\":%.3f,\"version\":\"%s, Java %s\"}%n",
        wall,
        cpu,
        latencies[latencies.length / 2],
        latencies[(int) (latencies.length * 99L / 100)],
        peakKib(),
        compiling,
        OkHttp.VERSION,
        System.getProperty("java.version"));
  }

  public static void main(String[] arguments) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> fail(cause));
    Map<Map<String, String>, OkHttpClient> clients = new HashMap<>();
    if (arguments.length > 0) {
      new OkHttpDriver(arguments, clients).measure();
    } else {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
      for (String line; (line = input.readLine()) != null; ) {
        new OkHttpDriver(line.split("\t"), clients).measure();
      }
    }
    Runtime.getRuntime().halt(0);
  }
}
