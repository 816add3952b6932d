using Bodycue;
using UnityEngine;

/// <summary>Moves this object to whoever starts an action.</summary>
public class Follow : MonoBehaviour
{
    public BodycueListener listener;

    void OnEnable() => listener.onActionStart.AddListener(MoveTo);
    void OnDisable() => listener.onActionStart.RemoveListener(MoveTo);
    void MoveTo(BodycueEvent action) => transform.position = listener.ToWorld(action.position);
}
