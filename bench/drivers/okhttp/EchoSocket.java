import java.util.concurrent.Semaphore;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.ByteString;

/** The WebSocket rows. Each burst is sent from the listener, so no third thread takes part. */
final class EchoSocket extends WebSocketListener {
  private final ByteString message;
  private final int burst;
  private final WebSocket socket;
  private final Semaphore finished = new Semaphore(0);
  private float[] latencies;
  private int calls;
  private int echoes;
  private long started;

  EchoSocket(OkHttpClient client, String url, byte[] message, int burst) {
    this.message = ByteString.of(message);
    this.burst = burst;
    socket = client.newWebSocket(new Request.Builder().url(url).build(), this);
    socket.send(Integer.toString(burst));
  }

  /** Makes a call for each of {@code latencies}, and fills them in. */
  void run(float[] latencies) throws InterruptedException {
    this.latencies = latencies;
    calls = 0;
    beginCall();
    finished.acquire();
  }

  void close() {
    socket.cancel();
  }

  private void beginCall() {
    if (calls == latencies.length) {
      finished.release();
      return;
    }
    echoes = 0;
    started = System.nanoTime();
    for (int i = 0; i < burst; i++) socket.send(message);
  }

  @Override
  public void onMessage(WebSocket socket, ByteString echo) {
    if (echo.size() != message.size()) OkHttpDriver.fail(new Exception("wrong echo: " + echo));
    if (++echoes < burst) return;
    latencies[calls++] = (System.nanoTime() - started) * 1e-9f;
    beginCall();
  }

  @Override
  public void onFailure(WebSocket socket, Throwable cause, Response response) {
    if (latencies == null || calls < latencies.length) OkHttpDriver.fail(cause);
  }
}
